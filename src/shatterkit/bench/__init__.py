"""Timing workloads with every answer checked, and timing a user's own enumerator beside ours."""
