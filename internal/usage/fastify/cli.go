package fastify

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
)

// CLI is the package of Fastify's own command.
const CLI = "fastify-cli"

// MayConfigureCLI reports whether a file, such as a Kubernetes manifest, may set the variables that fastify-cli reads.
func MayConfigureCLI(files *resolve.Resolver, name string, aWorkspaceUsesCLI bool) bool {
	if !slices.Contains([]string{".yaml", ".yml", ".tf", ".toml"}, path.Ext(name)) || strings.Contains(name, "lock") {
		return false
	}
	usesCLI := aWorkspaceUsesCLI || files.Owner(path.Dir(name)).Sees(CLI)
	return usesCLI && strings.Contains(files.SmallText(name), "FASTIFY_")
}
