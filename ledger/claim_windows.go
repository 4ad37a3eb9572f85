package ledger

// Claim implements File. Windows lets nobody remove or rename a file that is open,
// so there the Lock is enough.
func (osFile) Claim() error { return nil }

// Unclaim implements File.
func (osFile) Unclaim() error { return nil }
