"""The pytest plugin: `--kb-coverage`."""
