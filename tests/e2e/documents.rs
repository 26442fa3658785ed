//! Each kind of file, through the commands.
