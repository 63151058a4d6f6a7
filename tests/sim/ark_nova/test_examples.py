"""The four worked examples of the expansion's rulebook."""

from ark_scene import FILLERS, SHOWN, Scene

from boardlab.sim.ark_nova.terms import DONE

SEA = {"standard_ok": 0, "icons": "sea-animal"}


def test_the_manta_ray_is_split_to_leave_the_octopus_room_by_the_rock():
    scene = Scene().build("small aquarium", "a3 b3").build("large aquarium", "d3 e2 e3 e4 e5")
    manta, octopus = scene.animal(**SEA, size=5, aquarium=4), scene.animal(**SEA, size=3, aquarium=2, rock=1)
    scene.act("animals", 5).do(manta)
    assert scene.options("split") == [(0, 4, 0), (1, 3, 0), (2, 2, 0)]
    crowded = scene.game.copy()
    crowded.play(("split", 0, 4, 0), scene.luck)
    assert ("card", octopus) not in crowded.actions()
    scene.do(("split", 2, 2, 0), octopus)
    assert [building.used for building in scene.zoo.buildings] == [2, 4]


def test_a_reef_dweller_fires_every_reef_effect_but_no_other_ability_again():
    scene = Scene(interactive=False).build("large aquarium", "d3 e2 e3 e4 e5")
    octopus = scene.animal(**SEA, aquarium=1, abilities="venom:1", reef="money:3")
    surgeonfish = scene.animal(**SEA, aquarium=1, reef="trade")
    assert scene.act("animals", 5).do(octopus).gained == {"money": 3, "tokens": 1, "hand": -1}
    assert scene.mark().do(surgeonfish).options("trade") == [("x-token", "money"), ("money", "x-token")]
    assert scene.do(DONE).gained == {"money": 3, "hand": -1}
    scene.idle().animal(**SEA, aquarium=1, reef="appeal:2")
    assert scene.act("animals", 2).do(("trade", "x-token", "money")).gained == {
        **{"money": 8, "tokens": -1, "appeal": 2, "hand": -1}
    }


def test_a_wave_in_the_break_discards_one_more_card():
    scene = Scene()
    wave = scene.animal(None, wave=1)
    scene.game.deck.append(wave)
    scene.run(("break",)).finish()
    assert scene.game.display == [*SHOWN[3:], wave, *FILLERS[:2]]
    assert scene.game.discards == SHOWN[:3]


def test_the_new_university_gives_two_icons_and_a_search():
    scene = Scene(3).set(1, universities=("bird",)).sponsor(247)
    howler = scene.animal(None, icons="primate")
    scene.game.deck.insert(-2, howler)
    scene.act("association", 4).do(("task", "university", 0))
    assert scene.options("university")[3:] == ["herbivore", "predator", "primate", "reptile", "sea-animal"]
    scene.do(("university", "primate"))
    assert (scene.gained, scene.hand) == ({"appeal": 2, "hand": 1}, [howler])
    assert (scene.zoo.icons["primate"], scene.zoo.icons["research"]) == (1, 1)
    assert scene.game.deck[::-1] == FILLERS[2:] + FILLERS[:2]
    assert scene.run(("university",), seat=2).options("university") == ["two research", "research", "hand limit"]
    assert len(scene.finish().run(("break",)).finish().run(("university",), seat=2).options("university")) == 2 + 4
    assert len(scene.finish().run(("university",)).options("university")) == 2  # one of the new ones is all
