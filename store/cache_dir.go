package store

// CacheDir returns what [Store.CacheDir] does, for a caller that must go on when
// the store will not open. The project's name must be a valid one.
func CacheDir(home, project string) string { return layout{home, project}.cache() }
