"""What merged iterations have promised, and whether later work keeps it."""
