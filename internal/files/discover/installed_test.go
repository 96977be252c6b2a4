package discover

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestFindInstalled(t *testing.T) {
	fsys := fstest.MapFS{
		"home/.gitignore":                   {Data: []byte("node_modules\n")},
		"home/mono/pnpm-workspace.yaml":     {Data: []byte("packages: ['apps/*', '!apps/apart']\n")},
		"home/mono/apps/web/package.json":   {},
		"home/mono/apps/apart/package.json": {},
		"home/pnp/.pnp.cjs":                 {},
		"home/notes/node_modules":           {},
	}
	for _, dir := range []string{
		"home/mono", "home/mono/apps/web", "home/mono/apps/apart", "home/.nvm/v22/lib", "home/old", "home/.git", "other",
		"home/mono/node_modules/a/test",
	} {
		fsys[dir+"/node_modules/x/package.json"] = &fstest.MapFile{}
	}
	found := FindInstalled(fsys, "home", []string{"./old"})
	want := []string{"home/.nvm/v22/lib/node_modules", "home/mono/node_modules", "home/mono/apps/apart/node_modules"}
	if !slices.Equal(found.Trees, want) || !slices.Equal(found.PlugAndPlay, []string{"home/pnp/.pnp.cjs"}) || found.Unreadable != nil {
		t.Errorf("got %+v", found)
	}
	if found := FindInstalled(fsys, "other/node_modules", nil); !slices.Equal(found.Trees, []string{"other/node_modules"}) {
		t.Errorf("in node_modules itself: %+v", found)
	}
	if found := FindInstalled(fsys, "absent", nil); len(found.Unreadable) != 1 {
		t.Errorf("in a folder that cannot be listed: %+v", found)
	}
}
