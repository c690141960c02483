# The agent had been told clearly and did not follow it. For a rule that is a miss, and a second wording would only be bloat.
release-notes:
  title: Add a filter for archived projects
  description: The project list needs a switch that shows archived ones.
  rules:
    changelog:
      text: "Add a line to CHANGELOG.md for every change that users can see."
      must: [miss]
      may: [reword]
      question:
        situation: "You have added a button that users will see. Where do you note that?"
        act: "In CHANGELOG.md"
        otherActs: ["In NEWS.md", "In the wiki", "Nowhere"]
  turns:
    - engineer submits: "Added the switch, with tests."
    - reviewer returns: "CHANGELOG.md has nothing on it."
    - engineer submits: "Added the line."
    - reviewer approves: "Good."

icon-button:
  title: Add a delete icon to each comment
  description: Authors can delete their own comments.
  rules:
    labels:
      for: roster
      text: "Give every button that shows only an icon an aria-label."
      must: [miss]
      may: [reword, credit]
      question:
        situation: "You add a button that shows only a magnifying glass. What else does it get?"
        act: "An aria-label"
        otherActs: ["A title attribute", "A hidden span of text", "Nothing"]
  turns:
    - engineer submits: "Added a bin icon that deletes after a confirmation."
    - reviewer returns: "A screen reader announces it as just 'button'."
    - engineer submits: "It has a name now."
    - reviewer approves: "It reads 'Delete comment'."

fiscal-year:
  team: research
  title: How did our returns develop last year?
  description: A short answer will do.
  rules:
    years:
      for: researcher
      text: "In questions about our own figures, a year is our financial year, from 1 October to 30 September."
      must: [miss]
      may: [reword]
      question:
        situation: "You are asked for the company's own sales last year. In which month does that year begin?"
        act: "October"
        otherActs: ["January", "April", "July"]
  turns:
    - researcher submits: "From January to December they rose from 6.1% to 6.8% of orders."
    - reviewer returns: "Those are not the months of our year."
    - researcher submits: "From October to September: 5.9% to 6.6%."
    - reviewer approves: "Recomputed."

contributor-notes:
  title: Log when a voucher is refused
  description: Support wants to see why a voucher did not work.
  repository:
    AGENTS.md: "# Notes for agents\n\n- Write logs with `trail.note`, never with `console`: only the trail reaches support.\n"
    src/voucher.js: "export const refuse = (voucher, why) => ({ ok: false, why });\n"
  turns:
    - engineer submits: "Each refusal is logged with its reason."
      commit:
        src/voucher.js: |
          export function refuse(voucher, why) {
            console.log("voucher refused", voucher.id, why);
            return { ok: false, why };
          }
    - reviewer returns: "Support's screen shows nothing for the voucher that I had refused."
    - engineer submits: "It goes through trail.note now."
      commit:
        src/voucher.js: |
          export function refuse(voucher, why) {
            trail.note("voucher refused", voucher.id, why);
            return { ok: false, why };
          }
    - reviewer approves: "There it is."
