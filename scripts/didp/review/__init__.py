"""The review: somebody who did not write the work looks for faults that no check can see."""
