package lockfile

import (
	"reflect"
	"testing"
)

func TestDependents(t *testing.T) {
	toLib, toLeaf := Dependency{Name: "lib", To: 1}, Dependency{Name: "leaf", Spec: "^1", To: 3}
	g := Graph{Roots: []int{0}, Packages: []Package{
		{Source: Workspace, Dir: ".", Dependencies: []Dependency{toLib}},
		{Source: Workspace, Dir: "lib", Dependencies: []Dependency{toLeaf}},
		{Source: Registry, Dependencies: []Dependency{toLeaf}},
		{Source: Registry},
	}}
	want := [][]Dependent{nil, {{&toLib, 0, true}}, nil, {{&toLeaf, 1, true}, {&toLeaf, 2, false}}}
	if got := g.Dependents(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
