package action_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

const (
	repository = "acme/app"
	// readToken is known to the stand-in, and cannot write.
	readToken = "a-token-that-only-reads"
	// personalToken can write, and is no bot's.
	personalToken = "a-persons-token"
	bodyLimit     = 65536
	labelLimit    = 50
)

type pullRequest struct {
	Number   int     `json:"number"`
	State    string  `json:"state"`
	Title    string  `json:"title"`
	Body     string  `json:"body"`
	URL      string  `json:"html_url"`
	MergedAt *string `json:"merged_at"`
	Head     branch  `json:"head"`
	Base     branch  `json:"base"`
	// added lists the labels and reviewers, in their order.
	added []string
}

type branch struct {
	Ref string `json:"ref"`
	SHA string `json:"sha"`
}

// gitHub stands in for a private repository on GitHub: a bare repository behind
// git's own HTTP server, and the REST calls for pull requests and git objects.
type gitHub struct {
	t        *testing.T
	url, git string
	bare     string

	// mutex is held for each request.
	mutex sync.Mutex
	pulls []*pullRequest
	// writes lists the requests that were allowed to change something.
	writes []string
	// forbidsPulls is a repository where Actions may not create pull requests.
	forbidsPulls bool
	// blobLimit, if set, replaces GitHub's limit for a file that is sent through the API.
	blobLimit int
	// beforePush, if set, runs when a push begins.
	beforePush func()
}

func newGitHub(t *testing.T) *gitHub {
	root := t.TempDir()
	g := &gitHub{t: t, git: testenv.Tool(t, "git"), bare: filepath.Join(root, repository)}
	testenv.Git(t, root, "init", "--quiet", "--bare", "--initial-branch=main", g.bare)
	testenv.Git(t, g.bare, "config", "uploadpack.allowFilter", "true")
	testenv.Git(t, g.bare, "config", "uploadpack.allowAnySHA1InWant", "true")

	api, routes := "/api/v3/repos/"+repository, http.NewServeMux()
	routes.HandleFunc("GET "+api+"/pulls", g.list)
	routes.HandleFunc("POST "+api+"/pulls", g.create)
	routes.HandleFunc("PATCH "+api+"/pulls/{number}", g.update)
	routes.HandleFunc("POST "+api+"/issues/{number}/comments", func(w http.ResponseWriter, _ *http.Request) { g.reply(w, struct{}{}) })
	routes.HandleFunc("POST "+api+"/issues/{number}/labels", g.add)
	routes.HandleFunc("POST "+api+"/pulls/{number}/requested_reviewers", g.add)
	routes.HandleFunc("POST "+api+"/git/blobs", g.createBlob)
	routes.HandleFunc("POST "+api+"/git/trees", g.createTree)
	routes.HandleFunc("POST "+api+"/git/commits", g.createCommit)
	routes.Handle("/"+repository+"/", &cgi.Handler{
		Path: g.git, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=someone"},
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		if g.allows(w, r) {
			routes.ServeHTTP(w, r)
		}
		if strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
			g.followBranches()
		}
	}))
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

func tokenOf(r *http.Request) string {
	if _, password, isBasic := r.BasicAuth(); isBasic {
		return password
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "token ")
}

func (g *gitHub) allows(w http.ResponseWriter, r *http.Request) bool {
	given := tokenOf(r)
	beginsPush := r.URL.Query().Get("service") == "git-receive-pack"
	writes := r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/git-upload-pack")
	switch {
	case len(r.Header.Values("Authorization")) > 1:
		refuse(w, http.StatusBadRequest, "Duplicate header")
		return false
	case given != token && given != readToken && given != personalToken:
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		refuse(w, http.StatusUnauthorized, "Bad credentials")
		return false
	case given == readToken && (writes || beginsPush):
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		return false
	case beginsPush && g.beforePush != nil:
		g.beforePush()
	case writes:
		g.writes = append(g.writes, r.Method+" "+r.URL.Path)
	}
	return true
}

// with runs a function that reads or changes the stand-in between requests.
func (g *gitHub) with(use func()) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	use()
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"message": %q}`, message)
}

func (g *gitHub) reply(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(value); err != nil {
		g.t.Error(err)
	}
}

// tip returns a branch's commit, or "".
func (g *gitHub) tip(name string) string {
	commit, _ := exec.Command(g.git, "--git-dir", g.bare, "rev-parse", "--quiet", "--verify", "refs/heads/"+name).Output()
	return strings.TrimSpace(string(commit))
}

// followBranches moves each open pull request with its branch, and closes one whose branch is gone or is its base.
func (g *gitHub) followBranches() {
	for _, pull := range g.pulls {
		if tip := g.tip(pull.Head.Ref); pull.State == "open" && (tip == "" || tip == g.tip(pull.Base.Ref)) {
			pull.State = "closed"
		} else if pull.State == "open" {
			pull.Head.SHA = tip
		}
	}
}

func (g *gitHub) list(w http.ResponseWriter, r *http.Request) {
	g.followBranches()
	query, found := r.URL.Query(), []*pullRequest{}
	for _, pull := range slices.Backward(g.pulls) {
		if query.Get("head") == "acme:"+pull.Head.Ref && (pull.State == "open" || query.Get("state") == "all") {
			found = append(found, pull)
		}
	}
	g.reply(w, found)
}

func (g *gitHub) create(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Title, Body, Head, Base string }
	err := json.NewDecoder(r.Body).Decode(&asked)
	isSame := func(pull *pullRequest) bool { return pull.State == "open" && pull.Head.Ref == asked.Head }
	hasText := err == nil && asked.Title != "" && utf8.RuneCountInString(asked.Body) <= bodyLimit
	hasBranches := g.tip(asked.Head) != "" && g.tip(asked.Base) != ""
	switch {
	case g.forbidsPulls:
		refuse(w, http.StatusForbidden, "GitHub Actions is not permitted to create or approve pull requests.")
	case !hasText || !hasBranches || slices.ContainsFunc(g.pulls, isSame):
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
	default:
		number := len(g.pulls) + 1
		g.pulls = append(g.pulls, &pullRequest{
			Number: number, State: "open", Title: asked.Title, Body: asked.Body,
			URL:  fmt.Sprintf("%s/%s/pull/%d", g.url, repository, number),
			Head: branch{asked.Head, g.tip(asked.Head)}, Base: branch{asked.Base, g.tip(asked.Base)},
		})
		g.reply(w, g.pulls[number-1])
	}
}

func (g *gitHub) update(w http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.PathValue("number"))
	if number < 1 || number > len(g.pulls) {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	g.followBranches()
	pull := *g.pulls[number-1]
	if err := json.NewDecoder(r.Body).Decode(&pull); err != nil || utf8.RuneCountInString(pull.Body) > bodyLimit {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return
	}
	*g.pulls[number-1] = pull
	g.reply(w, pull)
}

// add gives a pull request labels or reviewers. Like GitHub, it refuses all of them for one that is bad.
func (g *gitHub) add(w http.ResponseWriter, r *http.Request) {
	asked, ok := decode[struct{ Labels, Reviewers, TeamReviewers []string }](w, r)
	number, _ := strconv.Atoi(r.PathValue("number"))
	switch {
	case !ok:
	case number < 1 || number > len(g.pulls):
		refuse(w, http.StatusNotFound, "Not Found")
	case slices.ContainsFunc(asked.Labels, func(label string) bool { return len(label) > labelLimit }):
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
	case slices.Contains(asked.Reviewers, "stranger"):
		refuse(w, http.StatusUnprocessableEntity, "Reviews may only be requested from collaborators.")
	default:
		pull := g.pulls[number-1]
		for kind, names := range map[string][]string{"label": asked.Labels, "user": asked.Reviewers, "team": asked.TeamReviewers} {
			for _, name := range names {
				pull.added = append(pull.added, kind+" "+name)
			}
		}
		g.reply(w, pull)
	}
}
