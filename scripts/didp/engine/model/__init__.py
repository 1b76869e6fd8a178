"""Pure logic over plain values: no files, no clock, no processes."""
