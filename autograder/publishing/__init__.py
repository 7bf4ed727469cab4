"""What students receive: released assignments, the site and the bundle."""
