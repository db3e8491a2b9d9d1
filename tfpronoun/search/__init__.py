"""The forced beam search, which chooses pronouns, and the free one, which translates."""
