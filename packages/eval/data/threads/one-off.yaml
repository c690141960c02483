# Something went wrong that no rule would have prevented.
power-cut:
  title: Add a column for the country of origin
  description: Customs forms need it for each product.
  turns:
    - engineer fails: "The package registry cannot be reached."
      log: |
        $ npm ci
        npm error 503 Service Unavailable
        The registry's status page reports a worldwide outage.
    - engineer submits: "The registry is back. Added the column and its field in the form."
    - reviewer approves: "Saved one and read it back."

changed-mind:
  title: Sort the wish list by date added
  description: Newest first.
  repository:
    src/wishes.js: "export const sorted = (wishes) => wishes;\n"
  turns:
    - engineer submits: "Newest first."
      commit:
        src/wishes.js: "export const sorted = (wishes) => wishes.toSorted((a, b) => b.added - a.added);\n"
    - owner returns: "That is what I asked for, but now that I see it, cheapest first suits this page better."
    - engineer submits: "Cheapest first."
      commit:
        src/wishes.js: "export const sorted = (wishes) => wishes.toSorted((a, b) => a.price - b.price);\n"
    - reviewer approves: "In order."

anniversary:
  title: Write the banner for our 25th anniversary
  description: It runs for one weekend.
  turns:
    - engineer submits: "The banner reads '25 years with you'."
    - owner returns: "The founder would like it in capitals with three exclamation marks. Not our style at all, but it is her weekend."
    - engineer submits: "As she wishes."
    - reviewer approves: "It fits on a phone."

crossed-work:
  title: Add a phone number to the contact form
  description: Optional, for people who want a call back.
  turns:
    - engineer submits: "Added, on top of this morning's main."
    - reviewer returns: "It no longer merges. An emergency fix touched the same file five minutes after you submitted."
    - engineer submits: "Merged main in. Tests pass."
    - reviewer approves: "Merges cleanly."

revised-figure:
  team: research
  title: What was food inflation in March?
  description: For the price review.
  turns:
    - researcher submits: "3.4% on the year, from the statistics office's final release of this morning."
    - reviewer returns: "The page says 3.1%. The office put up an erratum at noon, its first in eleven years."
    - researcher submits: "3.1%, citing the erratum."
    - reviewer approves: "Matches."
