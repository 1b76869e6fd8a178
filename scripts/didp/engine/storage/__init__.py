"""What a project keeps on disk: state, journal, config, workflows and documents."""
