package feeds

// sources returns every source that can be synced, in the order they are shown.
func sources() []source {
	return []source{
		osvSource(),
		cveSource(),
		githubSource(),
		limboSource(),
		euvdSource(),
		kevSource(),
		epssSource(),
	}
}

// Names returns the names of the sources that can be synced.
func Names() []string {
	var names []string
	for _, s := range sources() {
		names = append(names, s.name)
	}
	return names
}
