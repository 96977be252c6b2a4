package plaintext

// Request writes "name@request" without secrets, or the name alone if the request is empty.
func Request(name, request string) string {
	if request == "" {
		return name
	}
	return name + "@" + WithoutSecrets(request)
}
