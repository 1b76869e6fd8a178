"""`didp prove`: judge any branch, with no spec, no round and no install."""
