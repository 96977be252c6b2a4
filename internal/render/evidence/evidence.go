// Package evidence words the verdicts of usage evidence.
package evidence

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// NoSource is the reason given for every finding of a project that has no source.
const NoSource = "No source files were found."

// Usage returns a verdict as a report has it.
func Usage(v verdict.Verdict) facts.Usage {
	return facts.Usage{
		Status: v.Status, Reason: strings.Join(lists.Map(v.Reasons, sentence), " "), Trigger: v.Trigger, Workaround: v.Workaround,
		Evidence: v.Evidence, TestsOnly: v.TestsOnly, SeenInTests: v.SeenInTests, OwnInput: v.OwnInput,
		LoadedBy: v.LoadedBy, LoadedReason: sentence(v.LoadedReason), Ships: v.Ships,
	}
}

func sentence(r verdict.Reason) string {
	const shown = 3
	dependents := strings.Join(r.Dependents[:min(len(r.Dependents), shown)], ", ")
	if len(r.Dependents) > shown {
		dependents += fmt.Sprintf(" and %d more", len(r.Dependents)-shown)
	}
	return strings.NewReplacer(
		"{subject}", r.Subject, "{detail}", r.Detail, "{dependents}", dependents, "{millions}", strconv.Itoa(r.Limit/1_000_000),
	).Replace(sentences[r.Code])
}

var sentences = [...]string{
	verdict.Met:               "The code meets the trigger.",
	verdict.OnlyTestsMeet:     "Only tests were found to meet the trigger.",
	verdict.TestsMeet:         "A test meets the trigger, and other code may.",
	verdict.NotUsed:           "The code does not use {subject}.",
	verdict.NoUseMeets:        "Every use of {subject} was understood, and none meets the trigger.",
	verdict.ToolsLeftOut:      "Its use by {dependents}, which the app cannot load, is left out.",
	verdict.DependentsLeftOut: "Other packages that depend on it are left out.",

	verdict.Malware:              "Malware can do harm when it is installed, whether or not any code uses it.",
	verdict.NoRule:               "No rule says when this advisory applies.",
	verdict.NotInSource:          "Source code cannot show whether this trigger is met.",
	verdict.RuleIsVague:          "No line was found to meet the trigger, but the advisory is too vague to rule the flaw out.",
	verdict.RuleOmitsPackage:     "The rule's condition never names {subject}; check its spelling.",
	verdict.RuleIsUnsure:         "{detail}",
	verdict.NoSource:             NoSource,
	verdict.NoWorkspace:          "The lockfile does not say which workspace needs this package.",
	verdict.NotDeclared:          "The code neither declares nor imports {subject}, and other packages that depend on it are left out.",
	verdict.InternalError:        "The analysis stopped on an internal error ({detail}).",
	verdict.OutOfSteps:           "Following values took more than the limit of {millions} million steps.",
	verdict.UnmodelledDependents: "No rule says how {subject} is used by {dependents}.",

	verdict.FileNotParsed:          "{subject} {detail}, and may meet the trigger.",
	verdict.UseNotFollowed:         "Not every use of {subject} could be followed.",
	verdict.OptionsNotFollowed:     "The options of this use are not followed.",
	verdict.RunByCommand:           "The package is run by a command, whose options are not worked out.",
	verdict.RunByScript:            "A script runs {subject}, and what it does there is not worked out.",
	verdict.LoadedByName:           "Other code may load {subject} by its name.",
	verdict.LookedUpByName:         "{subject} may be looked up by its name.",
	verdict.ComputedModule:         "A module whose name is computed may be {subject}.",
	verdict.GlobalOrComputedModule: "A global, or a module whose name is computed, may be {subject}.",
	verdict.ComputedMember:         "A member whose name is computed may be {subject}.",
	verdict.ComputedKey:            "A key that is computed at run time may be {subject}.",
	verdict.ValueNotKnown:          "The value of {subject} comes from {detail}.",
	verdict.MaybeSet:               "The code may or may not set {subject}.",
	verdict.ObjectMayReturn:        "An object of {subject} is handed to other code, and may come back.",
	verdict.ObjectHandedOn:         "An object that meets the trigger is handed to code that is not followed.",
	verdict.ObjectNotKnown:         "The object that has {subject} could not be told from others with such a member.",
	verdict.DependentMayMeet:       "A line of {subject} meets the trigger, and the app may or may not reach it.",
	verdict.EffectOnLoad:           "Loading {subject} has an effect that is not followed.",
	verdict.SeveralPlugins:         "One call registers several plugins, and which options go to which is not followed.",

	verdict.NoAppSource:       "None of the app's source was found in {subject}.",
	verdict.SourceUnread:      "{subject} {detail}, and may load it.",
	verdict.LibraryDependency: "The project is a library, and its users may load {subject}.",
	verdict.NeverImported:     "The app does not import its dependency {subject}, but another package may load that by name.",
	verdict.MayBeBundled:      "The build may put code of {subject} into the app.",
	verdict.MayBeApp:          "{subject} can load it, and may or may not be part of the app.",
	verdict.NotInstalled:      "{subject} is not installed, so what it loads could not be followed.",
	verdict.PackageMayLoad:    "{subject} may load it by a name that could not be followed.",
	verdict.UnknownLauncher:   "The app is started with {subject}, and it is not known which package has that command.",
}
