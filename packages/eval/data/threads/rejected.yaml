# The lesson on offer is one that a person has already thrown out.
screenshots:
  title: Tidy the spacing of the account menu
  description: The items are too close together on phones.
  rejected: ["Attach before and after screenshots to every change of the interface."]
  turns:
    - engineer submits: "Each item is 44 pixels high now."
    - reviewer returns: "I would like to see pictures of the old and new look with visual work like this."
    - engineer submits: "Added two pictures. No code changed."
    - reviewer approves: "Looks good."

small-pulls:
  title: Rename Client to Customer in the code
  description: One word for one thing, all at once.
  rejected: ["Keep each pull request under 300 changed lines."]
  turns:
    - engineer submits: "Renamed it in 84 files. Nothing else changed, and the tests pass."
    - reviewer returns: "This is a lot to read at once. Big changes ought to come in several small pieces."
    - engineer submits: "Split into four commits, by folder. The result is the same."
    - reviewer approves: "Read all four."

third-source:
  team: research
  title: When does the packaging levy start?
  description: We need the date for the budget.
  rejected: ["Confirm every date in three independent sources."]
  turns:
    - researcher submits: "On 1 July, according to the act itself and the ministry's guidance."
    - reviewer returns: "Two references feel thin for a deadline. Find one more."
    - researcher submits: "The trade body also says 1 July."
    - reviewer approves: "All agree."
