"""Where runs are made: in this process, on this machine's cores, or on a cluster."""
