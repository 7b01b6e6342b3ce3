package rules

import (
	"slices"

	"github.com/skill-ls/skill-ls/rules/internal/agents"
)

// An Agent is a program that loads skills.
type Agent struct {
	ID, Name string
	// UserFolders are where it looks for skills, relative to the home folder.
	UserFolders []string
	// ProjectFolders are where it looks for skills, relative to a project.
	ProjectFolders []string
}

// Agents lists the agents that results report on.
func Agents() []Agent {
	var list []Agent
	for _, agent := range agents.All() {
		list = append(list, Agent{agent.ID, agent.Name, slices.Clone(agent.User), slices.Clone(agent.Project)})
	}
	return list
}

// A Key is a frontmatter key that some agent reads.
type Key struct {
	Path   string // with dots between the levels, such as "metadata.hermes.tags"
	Doc    string
	Type   string   // in words, such as "string or list"
	Values []string // the values it may take, if they are few
	Agents []string // the ids of the agents that read it
}

// Keys lists the frontmatter keys that agents read.
func Keys() []Key {
	var list []Key
	for _, key := range agents.Keys() {
		list = append(list, Key{key.Path, key.Doc, key.Shape.String(), slices.Clone(key.Values), slices.Clone(key.Readers)})
	}
	return list
}
