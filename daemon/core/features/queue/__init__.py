"""The kit queues: joining and leaving them, pairing those who wait, and what they are shown."""
