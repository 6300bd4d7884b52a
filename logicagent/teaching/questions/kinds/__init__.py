"""A file for each kind of question. Nothing else needs to know of a new one."""
