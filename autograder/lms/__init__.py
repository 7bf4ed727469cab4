"""Downloads and rosters in, grade sheets and feedback out."""
