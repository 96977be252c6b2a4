package match

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// awaitsBefore reports whether, after call, its function finishes awaiting something before it first takes up the call's result.
func awaitsBefore(call *syntax.Node, members []string) bool {
	first := firstTakenUp(call, members)
	var function *syntax.Node
	for _, await := range call.Module.Awaits {
		if !call.Before(await.Start) && !await.End.Before(call) {
			function = await.Function
		}
	}
	return first != nil && slices.ContainsFunc(call.Module.Awaits, func(await syntax.Await) bool {
		return call.Before(await.Start) && await.End.Before(first) && (function == nil || await.Function == function)
	})
}

// firstTakenUp returns the first place where the result of call, or an element of it, is handed
// on or has one of members used. Reading a flag of such a member, as in part.file.truncated, is no use.
func firstTakenUp(call *syntax.Node, members []string) *syntax.Node {
	var first *syntax.Node
	holders := []*syntax.Node{call}
	isMember := map[*syntax.Node]bool{}
	for i := 0; i < len(holders); i++ {
		holder := holders[i]
		for _, edge := range holder.Users {
			user, isUse := edge.User, false
			switch {
			case slices.Contains(holders, user):
			case user.Op == syntax.Join || user.Is(syntax.Element) && !isMember[holder]:
				holders, isMember[user] = append(holders, user), isMember[holder]
			case user.Op == syntax.Member && !isMember[holder] && slices.Contains(members, user.Text):
				holders, isMember[user] = append(holders, user), true
			case user.Op == syntax.Member:
				isUse = isMember[holder] && (user.Is(syntax.Element) || slices.ContainsFunc(user.Users, isCallee))
			default:
				isUse = user.Op == syntax.Call || user.Op == syntax.Entry || user.Op == syntax.Function
			}
			if isUse && call.Before(holder) && (first == nil || holder.Before(first)) {
				first = holder
			}
		}
	}
	return first
}

func isCallee(edge syntax.Edge) bool { return edge.User.Op == syntax.Call && edge.Index == 0 }
