//! Playbooks and comparing, through the commands.
