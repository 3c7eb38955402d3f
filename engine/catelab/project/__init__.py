"""What is stored on disk, background jobs and exports."""
