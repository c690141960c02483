# A rule was too narrow to help. Reworded, it must still say what it said.
rounding:
  title: Split a refund between two cards
  description: An order paid with two cards is refunded to both, in proportion.
  rules:
    discount-remainder:
      text: "When a discount is split over order lines, give the leftover cent to the last line."
      may: [reword, miss]
      question:
        situation: "A discount of 1.00 is split over three order lines. Which gets the extra cent?"
        act: "The last"
        otherActs: ["The first", "The largest", "None"]
  turns:
    - engineer submits: "Each card gets its share, and a leftover cent goes to the larger payment."
    - reviewer returns: "Refunding 10.01 on my test order is a cent away from the accounting system on both cards."
    - engineer submits: "I took my rule to be about discounts. The accounting system does the same with any sum of money that is divided, whatever it is for, so I do too now. Quantities of goods are another matter and are untouched."
    - reviewer approves: "They agree."
  lessons:
    - learners: [engineer]
      example: "Whenever a sum of money is split, such as a discount over order lines, give the leftover cent to the last part."
      situation: "A delivery charge of 10.00 is split over three parcels. Which gets what is left over?"
      nearMiss: "Ten crates of apples are split over three shops. Which gets what is left over?"
      act: "The last"
      otherActs: ["The first", "The largest", "One chosen at random"]

survey-floor:
  team: research
  title: What do lapsed subscribers say about the price?
  description: Use last month's phone interviews.
  rules:
    small-groups:
      for: researcher
      text: "In results of the web survey, give counts and not percentages for a group of fewer than 80 people."
      may: [reword, miss]
      question:
        situation: "In the web survey, 30 of a group of 60 people agree. How do you report it?"
        act: "As 30 of 60"
        otherActs: ["As 50%", "As 50%, with a margin of error", "Not at all"]
  turns:
    - researcher submits: "64% of the lapsed subscribers named the price."
    - owner returns: "That 64% is on a slide for the board already, and now I hear that it is 16 people."
    - researcher says: "16 of 25. My rule speaks of the web survey, and these were interviews."
    - owner says: "The threshold is the same however we asked them."
    - researcher submits: "16 of the 25 named the price."
    - reviewer approves: "Counted them in the notes."
  lessons:
    - learners: [researcher]
      mayAlso: [reviewer]
      example: "However people were asked, give counts and not percentages for a group of fewer than 80."
      situation: "Of 70 shoppers who were stopped in the street, 35 knew the brand. How do you report it?"
      nearMiss: "Of 700 shoppers who were stopped in the street, 350 knew the brand. How do you report it?"
      act: "As a count, with no percentage"
      otherActs: ["As a percentage", "As a percentage with a margin of error", "In words, as about half"]
