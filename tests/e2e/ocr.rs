//! Scans and models, through the commands.
