"""Where blocks are played: in this process, in processes of its own, or in such processes on a cluster."""
