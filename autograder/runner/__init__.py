"""The sandboxed process that executes students' cells. It imports nothing else of ours."""
