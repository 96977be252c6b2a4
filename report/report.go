// Package report holds the result of a scan, and writes it in each format.
package report

import (
	"github.com/fscan-dev/fscan/internal/facts"
)

// Report is the result of a scan. Its JSON form is the contract.
type Report facts.Report

// The parts of a Report.
type (
	Advisory     = facts.Advisory
	Change       = facts.Change
	ChangeFlag   = facts.ChangeFlag
	Component    = facts.Component
	Database     = facts.Database
	Deadline     = facts.Deadline
	DeadlineKind = facts.DeadlineKind
	Evidence     = facts.Evidence
	Finding      = facts.Finding
	Lockfile     = facts.Lockfile
	Notice       = facts.Notice
	NoticeCode   = facts.NoticeCode
	Obstacle     = facts.Obstacle
	Package      = facts.Package
	Period       = facts.Period
	Policy       = facts.Policy
	Selection    = facts.Selection
	Source       = facts.Source
	Upgrade      = facts.Upgrade
	Usage        = facts.Usage
	LoadedBy     = facts.LoadedBy
	UsageStatus  = facts.UsageStatus
)

// The values of those parts.
const (
	InUse            = facts.InUse
	NotInUse         = facts.NotInUse
	UsageUnknown     = facts.UsageUnknown
	LoadedByApp      = facts.LoadedByApp
	LoadedByTools    = facts.LoadedByTools
	LoadedByUnknown  = facts.LoadedByUnknown
	InstallScript    = facts.InstallScript
	NewSource        = facts.NewSource
	NewHost          = facts.NewHost
	HashWeakened     = facts.HashWeakened
	GainedDependency = facts.GainedDependency
	Downgrade        = facts.Downgrade
	Fresh            = facts.Fresh
	ProvenanceLost   = facts.ProvenanceLost
	Unpublished      = facts.Unpublished
	GraceEnds        = facts.GraceEnds
	IgnoreEnds       = facts.IgnoreEnds
	SchemaVersion    = facts.SchemaVersion
)

func (r *Report) value() *facts.Report { return (*facts.Report)(r) }

// Blocking counts the findings, early warnings and flagged changes that fail the scan.
func (r *Report) Blocking() int { return r.value().Blocking() }

// MissingInputs counts the problems by which a lockfile or a source of advisories went unread.
func (r *Report) MissingInputs() int { return r.value().MissingInputs() }
