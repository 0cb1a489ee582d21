package live

// Hint stands in for Redis, whose sockets a test on a fake clock cannot wait for.
func (h *Hub) Hint(topics string) { h.hint(topics) }
