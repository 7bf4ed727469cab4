"""One module for each `course` command. Each imports its work late, so help is instant."""
