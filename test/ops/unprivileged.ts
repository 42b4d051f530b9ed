// Loaded into a server with --import. Root may write a read-only file, so a test of one has to run as someone else.
if (process.getuid?.() === 0) process.setuid("nobody");
