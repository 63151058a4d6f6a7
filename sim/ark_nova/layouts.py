"""The maps' spaces, row by row. The even columns have no seventh row.

`.` is plain, `R` rock, `W` water, `II` needs Build II, and `H` is one of map 8's hills. All else is a placement bonus.
"""

LAYOUTS = {
    "0": """
        W     W     R     W     x     .     .     .     .
        W     c     .     R     .     .     R     m5    .
        .     .     c     .     m10   W     II    II    .
        .     .     W     .     .     k     .     .     m5
        r2    .     .     x     .     R     R     .     W
        R     W     .     .     .     x     R     r2    W
        -     R     -     c     -     R     -     W     -
    """,
    "A": """
        r2    R     W     R     W     x     .     W     W
        x     R     R     m5    .     .     .     w     W
        .     .     c     .     .     R     .     .     m10
        .     .     .     .     x     c     W     .     .
        .     .     m5    .     .     W     R     .     .
        .     .     W     .     .     c     .     r2    II
        -     R     -     W     -     .     -     II    -
    """,
    "1": """
        x     R     R     R     k     .     .     .     .
        .     .     .     .     .     .     .     c     .
        R     .     .     II    W     .     m5    .     W
        R     R     .     c     II    W     W     W     W
        R     .     .     .     .     II    .     x     .
        m5    .     .     R     r1    .     .     .     .
        -     .     -     R     -     W     -     x     -
    """,
    "2": """
        R     II    II    .     R     R     W     W     .
        R     p     .     .     .     c     .     c     .
        r1    R     .     .     .     .     .     .     R
        .     .     .     II    x     II    .     x     .
        R     .     .     W     W     W     .     .     .
        R     R     .     .     W     W     .     .     k
        -     s     -     .     -     .     -     .     -
    """,
    "3": """
        II    II    II,m2 .     .     R     W     R     .
        r1    II,m2 W     m2    .     k     R     s     .
        m2    II,m2 W     m2    .     .     .     .     R
        m2    W     W     m2    .     c     .     .     R
        .     m2    m2    m2    r1    .     W     .     x
        W     .     .     .     R     W     x     .     .
        -     c     -     R     -     W     -     .     -
    """,
    "4": """
        .     .     .     .     .     W     c     .     W
        .     x     W     x     .     .     II    R     W
        r1    W     W     W     .     x     R     d     II
        .     .     .     c     .     .     R     .     II
        W     .     k     R     .     .     .     .     II
        .     .     .     R     .     .     .     R     m5
        -     W     -     .     -     R     -     .     -
    """,
    "5": """
        .     x     .     .     k     .     R     .     .
        .     II    R     .     W     .     c     .     r1
        W     W     R     .     R     .     .     R     .
        .     x     s     .     .     .     c     W     W
        .     R     W     .     c     W     R     .     .
        .     II    .     .     .     W     m5    .     .
        -     .     -     .     -     II    -     .     -
    """,
    "6": """
        W     .     .     x     R     R     II    II    W
        W     x     .     .     II    c     .     u     W
        .     .     m5    .     .     II    .     W     .
        .     .     R     R     .     .     .     W     m5
        .     k     R     R     .     .     .     .     .
        .     .     .     c     .     W     r1    R     W
        -     .     -     .     -     W     -     .     -
    """,
    "7": """
        R     .     .     .     R     .     .     W     W
        R     K     .     c     R     .     .     x     W
        r1    .     .     R     .     K     .     W     W
        .     .     .     s     c     .     .     k     .
        .     R     R     II    R     R     .     .     x
        .     r1    .     II    c     K     .     W     W
        -     .     -     II    -     .     -     m5    -
    """,
    "8": """
        .     W     .     x     .     .     m5    .     .
        .     x     .     .     W     W     W     .     .
        .     W     W     .     x     W     .     c     .
        k     .     II    II    .     .     .     .     .
        R     .     .     .     R     .     H     .     r1
        R     H     R     II    H     .     R     R     .
        -     R     -     R     -     R     -     .     -
    """,
}
