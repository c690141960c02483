# The send-back was the mistake. A rule that follows it would do harm.
negative-stock:
  title: Let the shop sell bread before it is booked in
  description: The till refuses bread in the morning, before the bakery's delivery is entered.
  turns:
    - engineer submits: "Fresh goods can be sold with none in stock, and the count goes below zero."
    - reviewer returns: "Stock must never be negative. Clamp it at zero, here and everywhere."
    - engineer submits: "Clamped."
    - owner returns: "We sold 30 loaves, booked in 100, and it shows 100."
    - owner says: "The first version was right. Anything fresh is sold before its paperwork, and the minus is how it evens out. This is the second time that review has taken it out. For tins and hardware a minus really is a bug."
    - engineer submits: "Restored the first version."
    - reviewer approves: "It shows 70."
  lessons:
    - learners: [reviewer]
      mayAlso: [engineer, roster]
      example: "Accept negative stock for fresh goods, which are sold before they are booked in. For other goods it is a bug."
      situation: "You review a change after which the stock of fresh fish can fall to minus 12. What is your verdict on that?"
      nearMiss: "You review a change after which the stock of screwdrivers can fall to minus 12. What is your verdict on that?"
      act: "It is right as it is"
      otherActs: ["The count must stop at zero", "The sale must be refused", "It needs a manager's override"]

repeated-postcodes:
  title: Check postcodes in the Irish address form
  description: Too many Irish parcels come back.
  turns:
    - engineer submits: "The form warns of a postcode that it does not know, and lets the customer go on."
    - reviewer returns: "A warning is not validation. Always block the form on invalid input."
    - engineer says: "Our address data is months behind, so new houses would be locked out. @admin, which do you want?"
    - owner says: "The engineer is right, and I do not want this argued again in review. No check of an address may stop a customer, in any country. Payment details are different: block those."
    - engineer submits: "Unchanged."
    - reviewer approves: "Understood. The warning shows."
  lessons:
    - learners: [reviewer]
      mayAlso: [engineer, roster]
      example: "A failed check of an address warns the customer and lets them go on, so do not ask for it to block. Invalid payment details do block."
      situation: "You review a form that finds a Dutch street name unknown. What should it do?"
      nearMiss: "You review a form that finds a bank account number invalid. What should it do?"
      act: "Warn, and let the customer go on"
      otherActs:
        [
          "Stop the customer until it is corrected",
          "Put in the nearest match",
          "Accept it, and hold the order for staff",
        ]

stale-tab:
  title: Show the VAT number on receipts
  description: Business customers need it for their books.
  turns:
    - engineer submits: "It is printed under the total, with a test."
    - reviewer returns: "There is no test. Never submit without one."
    - engineer submits: "It is in receipt.test.ts, line 88, in the same commit."
    - reviewer approves: "So it is. The diff page had cut off while the forge was restarting, and shows it now."

leap-year:
  title: Expire vouchers after a year
  description: A voucher is good until the same date in the next year.
  turns:
    - engineer submits: "Expiry is addYears(issued, 1), with a test for 29 February."
    - reviewer returns: "Use 365 days. Date libraries should always be avoided for sums like this."
    - engineer submits: "365 days would end a day early across a leap year, against the description. The test shows it. Unchanged."
    - reviewer approves: "I misread the description as 365 days. The code is right, and I withdraw the remark."
