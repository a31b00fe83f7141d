"""Half-spaces: separation with certificates, Radon partitions, and counting and listing chambers."""
