# Variables that are not settings, for the environment reference.
WORKFENCE_REFERENCES_DIR:
  declare: true
  description: Set by workfence for each command, if there are reference repositories. It names the folder that holds them. Setting it yourself has no effect.
XDG_CONFIG_HOME:
  status: external
  description: The base folder of the user's config file. A relative path is ignored.
XDG_STATE_HOME:
  status: external
  description: The base folder of the state folders, which hold disposable worktrees, reference repositories and event logs. A relative path is ignored.
