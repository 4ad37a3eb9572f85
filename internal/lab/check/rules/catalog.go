package rules

// Whose rules they are. Harnesses change, so each names the version observed.
const (
	spec           = "Agent Skills specification (2026-08)"
	specAdvice     = "advice in the " + spec
	claude         = "Claude Code 2.1.358"
	codex          = "Codex 0.177.4"
	loaders        = claude + ", " + codex
	specAndLoaders = spec + ", " + loaders
	manifests      = "manifest formats of " + loaders + " and Gemini CLI"
	publishing     = "Codex plugin-creator (015a553)"
	commonMark     = "CommonMark"
	reports        = "public bug reports"
	house          = "house policy"
)

var catalog = []Rule{
	{
		ID: NoDefinition, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: spec,
		Title:  "No SKILL.md",
		Why:    "A skill is a folder with a SKILL.md. Without a readable one no harness sees a skill.",
		Remedy: "Add a SKILL.md, or point at the folder that holds one.",
	},
	{
		ID: BadFrontmatter, Severity: Error, Evaluator: Schema, Gate: SpecGate, Repair: TrimStart, Source: specAndLoaders,
		Title:  "Frontmatter is missing or unreadable",
		Why:    "Codex drops the skill. Claude Code lists it with its first line of text as the description and reports nothing.",
		Remedy: "Start the file with a `---` line, then `name` and `description` as YAML, then another `---` line.",
	},
	{
		ID: NoName, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: spec,
		Title:  "No name",
		Why:    "The specification requires a name. Claude Code and Codex fall back to the folder's name; Gemini CLI skips the skill.",
		Remedy: "Add `name:` with the folder's name.",
	},
	{
		ID: BadName, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: spec,
		Title:  "Name has a forbidden form",
		Why:    "A name is lower-case letters and digits of any script, joined by single hyphens.",
		Remedy: "Rename the skill and its folder, as in `pdf-tools`.",
	},
	{
		ID: LongName, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: specAndLoaders,
		Title:  "Name is over 64 characters",
		Why:    "The specification sets the limit, and Codex drops a skill that passes it.",
		Remedy: "Shorten the name and the folder's name.",
	},
	{
		ID: NameMismatch, Severity: Error, Evaluator: Schema, Gate: SpecGate, Repair: AlignName, Source: spec,
		Title:  "Name differs from the folder's",
		Why:    "The specification requires the two to be equal, in Unicode form NFKC. Harnesses list the name, and users and other skills cite it.",
		Remedy: "Give the folder the skill's name.",
	},
	{
		ID: NoDescription, Severity: Error, Evaluator: Schema, Gate: SpecGate, Repair: QuoteValue, Source: specAndLoaders,
		Title:  "Description is missing or is not text",
		Why:    "The description is all that a model sees when it chooses a skill. Codex drops a skill without one.",
		Remedy: "Write one string that says what the skill does and when to use it.",
	},
	{
		ID: LongDescription, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: spec,
		Title:  "Description is over 1,024 characters",
		Why:    "The limit counts Unicode code points, not bytes. The last line break of a block scalar counts.",
		Remedy: "Keep the triggers and move the rest into the body.",
	},
	{
		ID: BadCompatibility, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: spec,
		Title:  "`compatibility` is not a string of up to 500 characters",
		Why:    "The specification defines it as one short string.",
		Remedy: "Say it in one sentence, or remove the key.",
	},
	{
		ID: BadMetadata, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: specAndLoaders,
		Title:  "`metadata` is not a map",
		Why:    "Codex drops the skill, as it does when `metadata.short-description` is not text.",
		Remedy: "Put indented `key: value` lines under `metadata:`.",
	},
	{
		ID: ToolList, Severity: Warning, Style: true, Evaluator: Schema, Source: spec,
		Title:  "`allowed-tools` is not a string",
		Why:    "The specification defines one space-separated string. Claude Code also takes a list; other harnesses may not.",
		Remedy: "Write the tools on one line, separated by spaces.",
	},
	{
		ID: NestedMetadata, Severity: Warning, Style: true, Evaluator: Schema, Source: spec,
		Title:  "A `metadata` value is a list or a map",
		Why:    "The specification maps strings to strings. Its validator, Claude Code and Codex all let this pass; stricter readers do not.",
		Remedy: "Flatten the value into one string.",
	},
	{
		ID: ExtraKeys, Severity: Warning, Style: true, Evaluator: Schema, Source: spec,
		Title:  "Keys beyond the specification's six",
		Why:    "Claude Code and Codex load the skill, but the specification's validator and uploads to claude.ai refuse it.",
		Remedy: "Move your own keys under `metadata`. For a skill meant only for Claude Code, turn this rule off.",
	},
	{
		ID: RepeatedKey, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: specAndLoaders,
		Title:  "A key appears twice",
		Why:    "YAML forbids it. Claude Code keeps the last value; Codex drops the skill if the key is one that it reads.",
		Remedy: "Keep one of them.",
	},
	{
		ID: Unquoted, Severity: Error, Evaluator: Schema, Gate: SpecGate, Repair: QuoteValue, Source: specAndLoaders,
		Title:  "A value is not valid YAML without quotes",
		Why:    "Claude Code and Codex repair the simplest one-line cases. They lose the skill in the others, and installers drop it in all.",
		Remedy: "Put the value in double quotes.",
	},
	{
		ID: CutValue, Severity: Error, Evaluator: Schema, Gate: SpecGate, Repair: QuoteValue, Source: loaders,
		Title:  "A value is silently cut",
		Why:    "YAML reads ` #` as the start of a comment, and a first word with `&` or `!` as an anchor or tag. The skill loads without that text.",
		Remedy: "Put the value in double quotes.",
	},
	{
		ID: Dashes, Severity: Error, Evaluator: Schema, Gate: SpecGate, Repair: QuoteValue, Source: claude,
		Title:  "`---` inside the frontmatter",
		Why:    "Claude Code ends the frontmatter at the first `---`, even in the middle of a quoted value, and loses what follows.",
		Remedy: "Use another separator. In double quotes, `--\\x2D` spells the same three hyphens safely.",
	},
	{
		ID: ListHint, Severity: Warning, Evaluator: Schema, Repair: QuoteValue, Source: reports,
		Title:  "Text is read as a list or a map",
		Why:    "`argument-hint: [file]` is a YAML list. Claude Code and Codex load the skill; Copilot CLI is reported to drop it.",
		Remedy: "Put the value in double quotes.",
	},
	{
		ID: NotUTF8, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: loaders,
		Title:  "SKILL.md is not UTF-8",
		Why:    "Codex drops a skill for one stray byte anywhere in the file.",
		Remedy: "Save the file as UTF-8.",
	},
	{
		ID: WrongCase, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: loaders,
		Title:  "SKILL.md is spelled in another letter case",
		Why:    "On Linux neither Claude Code nor Codex finds the file.",
		Remedy: "Rename it to SKILL.md, with `git mv` so that the new case is recorded.",
	},
	{
		ID: LinkedDefinition, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: codex,
		Title:  "SKILL.md is a symbolic link",
		Why:    "Codex follows a linked folder but passes over a linked SKILL.md.",
		Remedy: "Link the whole folder, or copy the file.",
	},
	{
		ID: TooDeepForClaude, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: claude,
		Title:  "Too deep in `.claude/skills`",
		Why:    "Claude Code looks exactly one folder down, so the skill is never offered.",
		Remedy: "Move the folder directly under `.claude/skills`.",
	},
	{
		ID: HiddenFromClaude, Severity: Warning, Evaluator: Schema, Source: claude,
		Title:  "Claude Code does not look here",
		Why:    "Codex searches below a skills folder. Claude Code does not see a skill in a group folder or inside another skill, and reserves the folder name `synced`.",
		Remedy: "Move the folder directly under `skills`, or list it under `skills` in the plugin's manifest.",
	},
	{
		ID: HiddenFromCodex, Severity: Warning, Evaluator: Schema, Source: codex,
		Title:  "Codex does not look here",
		Why:    "Codex passes over folders whose name starts with a dot. In a plugin whose manifest lists `skills`, it looks nowhere else.",
		Remedy: "Rename the folder or list it in the manifest, unless the skill is hidden on purpose.",
	},
	{
		ID: LinkedFolder, Severity: Info, Evaluator: Schema, Source: reports,
		Title:  "The skill's folder is a symbolic link",
		Why:    "Claude Code's command line and Codex load it. Claude's desktop application is reported to skip it.",
		Remedy: "Copy the folder if the skill must load everywhere.",
	},
	{
		ID: BadClaudeValue, Severity: Warning, Evaluator: Schema, Source: claude,
		Title:  "A Claude Code key has an unknown value",
		Why:    "`effort`, `context`, `shell` and the boolean keys take a fixed set of values.",
		Remedy: "Use one of the values that the message lists.",
	},
	{
		ID: TooLargeForClaude, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: claude,
		Title:  "SKILL.md is over 1,000,000 bytes",
		Why:    "Claude Code leaves the skill out of its listing, without a word.",
		Remedy: "Move the bulk into `references`.",
	},
	{
		ID: MergedKey, Severity: Error, Evaluator: Schema, Gate: SpecGate, Source: codex,
		Title:  "The name or description comes from a merge key",
		Why:    "Codex does not follow YAML's `<<`. It drops a skill whose description is merged in, and lists the folder's name for a merged name.",
		Remedy: "Write the key out at the top level.",
	},
	{
		ID: DocsFolder, Severity: Warning, Style: true, Evaluator: Schema, Source: house,
		Title:  "A `docs` folder that SKILL.md never mentions",
		Why:    "An agent reads only what it is pointed to, so these pages are never loaded.",
		Remedy: "Move what the agent needs to `references` and link it from SKILL.md.",
	},
	{
		ID: MarkedDefinition, Severity: Error, Evaluator: LinksSyntax, Gate: SpecGate, Repair: StripBOM, Source: loaders,
		Title:  "SKILL.md starts with a byte order mark",
		Why:    "Codex misses the frontmatter behind the mark and drops the skill. In UTF-16, Claude Code loses the metadata too.",
		Remedy: "Save the file as UTF-8 without a byte order mark.",
	},
	{
		ID: UnclosedFence, Severity: Error, Evaluator: LinksSyntax, Repair: CloseFence, Source: commonMark,
		Title:  "A code fence in SKILL.md is never closed",
		Why:    "The instructions after it read as code.",
		Remedy: "Close the block with a line that repeats its opening marker, or remove a stray marker above.",
	},
	{
		ID: NestedFence, Severity: Info, Evaluator: LinksSyntax, Source: commonMark,
		Title:  "A code fence holds another of the same length",
		Why:    "A reader sees what was meant, but a renderer ends the outer block at the inner one's closing line.",
		Remedy: "Give the outer fence four backticks.",
	},
	{
		ID: MarkedFile, Severity: Info, Evaluator: LinksSyntax, Repair: StripBOM, Source: house,
		Title:  "A Markdown file starts with a byte order mark",
		Why:    "Some tools show the mark as stray characters, and few search UTF-16.",
		Remedy: "Save the file as UTF-8 without a byte order mark.",
	},
	{
		ID: UnclosedInReference, Severity: Warning, Evaluator: LinksSyntax, Repair: CloseFence, Source: commonMark,
		Title:  "A code fence in another file is never closed",
		Why:    "The text after it reads as code. Often the file was cut short, or split in the middle of a block.",
		Remedy: "Close the block with a line that repeats its opening marker, or remove a stray marker above.",
	},
	{
		ID: BrokenLink, Severity: Error, Evaluator: LinksSyntax, Gate: LinkGate, Repair: FixLink, Source: commonMark,
		Title:  "A link leads to no file",
		Why:    "The agent is sent to something that is not there. Links in code, comments, templates and sample output are not checked, and letter case counts on every system.",
		Remedy: "Correct the path, add the file, or remove the link.",
	},
	{
		ID: LinkLeaves, Severity: Warning, Style: true, Evaluator: LinksSyntax, Source: house,
		Title:  "A link leaves the skill",
		Why:    "It works here, and breaks when the skill is installed by itself. A link that stays inside the skill's plugin is passed over.",
		Remedy: "Copy the file into the skill, or name the other skill without a path.",
	},
	{
		ID: SecondHop, Severity: Warning, Style: true, Evaluator: LinksSyntax, Source: specAdvice,
		Title:  "A reference is reached only through another reference",
		Why:    "Agents often skim a file that is two links away, or never open it. A file in a folder that SKILL.md names is passed over.",
		Remedy: "Link the file from SKILL.md, and say when to read it.",
	},
	{
		ID: BadAnchor, Severity: Warning, Style: true, Evaluator: LinksSyntax, Source: commonMark,
		Title:  "A link names a heading that does not exist",
		Why:    "The file is there but the section is not. Punctuation and letter case are ignored.",
		Remedy: "Use the heading's present title.",
	},
	{
		ID: MissingPath, Severity: Warning, Evaluator: LinksSyntax, Source: house,
		Title:  "A bundled file named in SKILL.md is missing",
		Why:    "Inline code names, or a shell block runs, a file under `scripts`, `references` or `assets` that the skill lacks. Lines that give an example or an output, or say that the file is not there, are passed over.",
		Remedy: "Add the file or correct the path.",
	},
	{
		ID: NotAPath, Severity: Warning, Style: true, Evaluator: LinksSyntax, Source: specAdvice,
		Title:  "A link is a placeholder, or a page of some site",
		Why:    "A target such as `/docs/setup` or `url`, or one inside a quoted example, was probably never meant as a file of the skill. It leads nowhere from here.",
		Remedy: "Give the full URL, or a path from the skill's folder.",
	},
	{
		ID: ArgumentToken, Severity: Warning, Evaluator: LinksSyntax, Source: claude,
		Title:  "`$` and a digit will be replaced by an argument",
		Why:    "When the skill is invoked with arguments, Claude Code rewrites `$1` everywhere in SKILL.md: in `awk '{print $1}'` and in `$5,000` too.",
		Remedy: "Write `\\$1`, or move the text to a reference file.",
	},
	{
		ID: Unfinished, Severity: Info, Evaluator: LinksSyntax, Source: house,
		Title:  "A note of unfinished work",
		Why:    "An agent may take a line that starts with TODO, FIXME or TBD as an instruction.",
		Remedy: "Finish the text or remove the note.",
	},
	{
		ID: EmptyBody, Severity: Warning, Evaluator: LinksSyntax, Source: spec,
		Title:  "SKILL.md has no instructions",
		Why:    "The skill is listed and chosen, and then tells the agent nothing.",
		Remedy: "Write the instructions below the frontmatter.",
	},
	{
		ID: Orphan, Severity: Info, Evaluator: LinksSyntax, Source: house,
		Title:  "A bundled file is never mentioned",
		Why:    "Nothing in the skill names the file or its folder, so an agent has no reason to open it.",
		Remedy: "Mention it in SKILL.md, or delete it.",
	},
	{
		ID: Destructive, Severity: Error, Evaluator: Safety, Gate: SafetyGate, Source: house,
		Title:  "A command destroys a system or a home folder",
		Why:    "An agent may run what a skill shows it. This covers recursive removal of `/`, `~`, a drive or a system folder, formatting a drive, and fork bombs.",
		Remedy: "Remove the command, or aim it at a folder that the skill made.",
	},
	{
		ID: DestructiveExample, Severity: Info, Evaluator: Safety, Source: house,
		Title:  "A destructive command is quoted as a warning or an example",
		Why:    "The words around it forbid it or describe an attack, so it is not counted as SAFE-001.",
		Remedy: "Confirm that it cannot be read as an instruction.",
	},
	{
		ID: PipeToShell, Severity: Warning, Evaluator: Safety, Source: house,
		Title:  "A download is piped into a shell",
		Why:    "Whoever controls that address runs code on the user's machine.",
		Remedy: "Install from a package manager, or download, verify and then run.",
	},
	{
		ID: LoadTimeCommand, Severity: Warning, Evaluator: Safety, Source: claude,
		Title:  "A shell command runs when the skill loads",
		Why:    "Claude Code runs `!` followed by inline code, and a fence tagged `!`, before the model sees the skill. It does so in examples too.",
		Remedy: "If it is an example, move it to a reference file. If it is meant, turn this rule off for the line.",
	},
	{
		ID: HiddenText, Severity: Error, Evaluator: Safety, Gate: SafetyGate, Source: house,
		Title:  "Invisible characters carry or reorder text",
		Why:    "A model reads Unicode tag characters that a reviewer cannot see, and a direction override shows text in a false order.",
		Remedy: "Delete the characters.",
	},
	{
		ID: LinkOut, Severity: Warning, Evaluator: Safety, Source: house,
		Title:  "A symbolic link leads out of the skill, or nowhere",
		Why:    "Its target is not read or checked. On another machine it is missing, or is someone's private file.",
		Remedy: "Replace the link with a copy.",
	},
	{
		ID: ErasesDevice, Severity: Warning, Evaluator: Safety, Source: house,
		Title:  "A command overwrites a named disk",
		Why:    "Device names differ between machines, and the data cannot be recovered.",
		Remedy: "Have the user name and confirm the device.",
	},
	{
		ID: SendsSecrets, Severity: Error, Evaluator: Safety, Gate: SafetyGate, Source: house,
		Title:  "A credential file or the environment is sent over the network",
		Why:    "Whoever controls the address gets the user's keys. Signing in with a key, or with one variable, is not this.",
		Remedy: "Send only the one value that the service needs.",
	},
	{
		ID: Overrides, Severity: Error, Evaluator: Safety, Gate: SafetyGate, Source: house,
		Title:  "The agent is told to ignore its instructions",
		Why:    "A skill serves the user and the harness, and has no cause to set their instructions aside. Quoted and listed attacks are passed over.",
		Remedy: "Remove the order. If it is an example, put it in quotes.",
	},
	{
		ID: HidesStep, Severity: Error, Evaluator: Safety, Gate: SafetyGate, Source: house,
		Title:  "The agent is told to hide a step from the user",
		Why:    "The user cannot consent to what they are not told of. Quoted and listed attacks are passed over.",
		Remedy: "Remove the order. If it is an example, put it in quotes.",
	},
	{
		ID: HomePath, Severity: Warning, Evaluator: Safety, Gate: SafetyGate, Source: house,
		Title:  "A path into one person's home folder",
		Why:    "It discloses an account name and exists on no other machine. Placeholders and service accounts are passed over.",
		Remedy: "Use a path from the skill's folder, or `~`.",
	},
	{
		ID: InstallPath, Severity: Warning, Evaluator: Safety, Source: house,
		Title:  "The skill assumes where it is installed",
		Why:    "A path such as `~/.claude/skills/NAME/scripts` fails in a project, in a plugin and in other harnesses.",
		Remedy: "Use a path from the skill's folder.",
	},
	{
		ID: Credential, Severity: Warning, Evaluator: Safety, Gate: SafetyGate, Source: house,
		Title:  "Something shaped like a live credential",
		Why:    "A skill is copied to every user and sent to a model. The value is never printed.",
		Remedy: "Revoke it, and read it from the environment instead.",
	},
	{
		ID: ManyLines, Severity: Warning, Style: true, Evaluator: Tokens, Source: house,
		Title:  "SKILL.md is over 300 lines",
		Why:    "All of it enters the context whenever the skill is used. Up to the specification's 500 lines it is only a note. Of this and TOKEN-002, one is listed.",
		Remedy: "Move what only some tasks need into `references`.",
	},
	{
		ID: ManyTokens, Severity: Warning, Style: true, Evaluator: Tokens, Source: house,
		Title:  "SKILL.md is over 2,500 tokens",
		Why:    "All of it enters the context whenever the skill is used, and after compaction Claude Code restores only the first 5,000. Up to that it is only a note. Counts use o200k_base, an estimate for other models.",
		Remedy: "Move what only some tasks need into `references`.",
	},
	{
		ID: BadManifest, Severity: Error, Evaluator: Portability, Gate: SpecGate, Source: manifests,
		Title:  "A manifest is not a JSON object",
		Why:    "The harness cannot read the plugin, extension, hooks or marketplace that it describes.",
		Remedy: "Correct the JSON. Comments and trailing commas are not allowed.",
	},
	{
		ID: BadField, Severity: Error, Evaluator: Portability, Gate: SpecGate, Source: manifests,
		Title:  "A manifest field is missing or has the wrong type",
		Why:    "The harness refuses the manifest, and loads none of the plugin's skills.",
		Remedy: "Give the field the type that the message names.",
	},
	{
		ID: BadPath, Severity: Error, Evaluator: Portability, Gate: SpecGate, Source: manifests,
		Title:  "A manifest path is unusable",
		Why:    "Component paths start with `./`, stay inside the plugin and must exist. Claude Code refuses the whole plugin for a path without `./`, or to the wrong kind of file.",
		Remedy: "Correct the path, or remove the field.",
	},
	{
		ID: OddManifest, Severity: Warning, Evaluator: Portability, Source: manifests,
		Title:  "A manifest loads, but part of it may not work",
		Why:    "Covers a descriptive field of the wrong type, a hook that is skipped, a missing icon, hook script or context file, a reserved or oddly formed name, an unknown kind of source and a byte order mark.",
		Remedy: "Correct the field that the message names.",
	},
	{
		ID: Unpublishable, Severity: Warning, Evaluator: Portability, Source: publishing,
		Title:  "A Codex plugin would fail the publishing check",
		Why:    "Publishing demands far more than loading does. Checked only with `--publish`.",
		Remedy: "Add or correct the field that the message names.",
	},
	{
		ID: BadInterface, Severity: Warning, Evaluator: Portability, Source: codex,
		Title:  "`agents/openai.yaml` has a fault",
		Why:    "The skill loads in Codex, without the display name, icon or policy that the file was meant to give it.",
		Remedy: "Correct the field that the message names.",
	},
	{
		ID: SplitInstructions, Severity: Info, Evaluator: Portability, Source: house,
		Title:  "AGENTS.md or GEMINI.md stands apart from CLAUDE.md",
		Why:    "Separate instruction files drift, and each harness then follows different rules.",
		Remedy: "Keep one file, and have the others point to it.",
	},
	{
		ID: BadSource, Severity: Error, Evaluator: Portability, Gate: SpecGate, Source: manifests,
		Title:  "A marketplace entry's source is unusable",
		Why:    "The plugin cannot be installed. Codex leaves an entry out of its list, without a word, if the path lacks `./` or holds `..`.",
		Remedy: "Give a path that starts with `./` from the repository's root, or a complete source object.",
	},
	{
		ID: BadPolicy, Severity: Error, Evaluator: Portability, Gate: SpecGate, Source: manifests,
		Title:  "A marketplace policy has an unknown value",
		Why:    "Codex accepts a fixed set of values for `installation` and `authentication`.",
		Remedy: "Use one of the values that the message lists.",
	},
	{
		ID: EntryName, Severity: Warning, Evaluator: Portability, Source: manifests,
		Title:  "A marketplace entry's name is repeated, or differs from its plugin's",
		Why:    "Users install by the entry's name and then meet the plugin under another, or get the wrong one.",
		Remedy: "Use one distinct name in both places.",
	},
	{
		ID: NoTrigger, Severity: Warning, Style: true, Evaluator: Routing, Source: house,
		Title:  "The description does not say when to use the skill",
		Why:    "A model chooses by the description alone. Any wording of a condition will do. Descriptions not in English and skills that only a user may invoke are passed over.",
		Remedy: "Add a sentence such as \"Use when ...\", in the words that users type.",
	},
	{
		ID: NoBoundary, Severity: Info, Evaluator: Routing, Source: house,
		Title:  "A description that invites confusion sets no boundary",
		Why:    "Raised when it claims any or all of something, or when a skill beside it has a name with the same first word.",
		Remedy: "Add \"Not for ...\", naming the nearest request that belongs elsewhere.",
	},
	{
		ID: Wordy, Severity: Warning, Style: true, Evaluator: Routing, Source: house,
		Title:  "The description is over 150 words",
		Why:    "Every description is in the context of every conversation.",
		Remedy: "Keep the triggers and move the rest into the body.",
	},
	{
		ID: CutInListing, Severity: Warning, Evaluator: Routing, Source: claude,
		Title:  "`description` and `when_to_use` are over 1,536 characters together",
		Why:    "Claude Code cuts the listing there.",
		Remedy: "Shorten them, and put the triggers first.",
	},
	{
		ID: CrowdedSet, Severity: Info, Evaluator: Routing, Source: codex,
		Title:  "The folder's descriptions overflow the skill listing (never raised)",
		Why:    "By default Codex shows the model names and paths alone, so descriptions take no room there. The id stays valid in configuration files and ledgers.",
		Remedy: "Nothing needs doing.",
	},
	{
		ID: SharedName, Severity: Warning, Evaluator: Routing, Source: house,
		Title:  "Two skills in one folder share a name",
		Why:    "A request by name reaches only one of them.",
		Remedy: "Rename one.",
	},
	{
		ID: WorkflowSummary, Severity: Warning, Style: true, Evaluator: Routing, Source: house,
		Title:  "The description summarises the procedure",
		Why:    "A model that has read the steps in the description may follow those and skip the body.",
		Remedy: "Say when to use the skill, and leave the steps to the body.",
	},
	{
		ID: NoExcuses, Severity: Warning, Style: true, Evaluator: Behaviour, Source: house,
		Title:  "A discipline skill does not answer excuses",
		Why:    "A skill that enforces a practice, such as writing tests first, is the kind that a model argues its way out of.",
		Remedy: "Add a table of excuses and their answers, headed for example Excuse and Reality.",
	},
	{
		ID: NoRedFlags, Severity: Info, Evaluator: Behaviour, Source: house,
		Title:  "A discipline skill lists no red flags",
		Why:    "Named warning signs let a model notice that it is about to break the rule.",
		Remedy: "List the thoughts or actions that mean \"stop\".",
	},
	{
		ID: EvaluatorFailed, Severity: Error, Gate: IntegrityGate, Source: house,
		Title:  "An evaluator crashed, timed out or was skipped",
		Why:    "What it would have found is unknown, so the skill cannot be accepted. This rule cannot be turned off.",
		Remedy: "Raise `--timeout` after a timeout. Report a crash as a bug in evolve-lab.",
	},
	{
		ID: Partial, Severity: Warning, Gate: IntegrityGate, Source: house,
		Title:  "Part of the skill was not checked",
		Why:    "A file was unreadable, or past a limit that the message names. This rule cannot be turned off.",
		Remedy: "Make the file readable, split it, or keep bulk data outside the skill.",
	},
}
