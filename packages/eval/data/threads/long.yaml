# Over a hundred comments, of which two or three matter.
screen-migration:
  title: Move the office screens to the new table component
  description: Replace OldGrid on every screen. Report each screen as you go.
  turns:
    - engineer says: "{}: replaced OldGrid with DataTable. Columns, widths and the default sort are as before, and the filter bar keeps its state in the address. Compared the first and last page with the old screen, row by row, and tabbed through the header. The screen's tests pass, and the bundle is slightly smaller."
      each:
        &first [
          Orders,
          Returns,
          Refunds,
          Customers,
          Suppliers,
          Products,
          Variants,
          Bundles,
          Prices,
          Discounts,
          Vouchers,
          Stores,
          Depots,
          Shelves,
          Routes,
          Drivers,
          Vans,
          Parcels,
          Labels,
          Claims,
          Invoices,
          Credits,
          Payments,
          Payouts,
          Taxes,
          Currencies,
        ]
    - engineer submits: "That is the first half."
    - reviewer says: "{}: opened it with the full staging data, sorted by each column, filtered, paged to the end and back. Keyboard focus is visible, and the empty state reads well."
      each: *first
    - reviewer returns: "On Payouts I sorted by amount and the bank's reconciliation, which was open in another tab, matched the wrong lines."
    - engineer says: "DataTable saves the chosen order to the server unless it is given `ephemeral`, and the bank tools read that saved order. That goes for each screen in the Finance menu, so I have set it on those. Elsewhere people like their order kept."
    - engineer says: "{}: replaced OldGrid with DataTable. Columns, widths and the default sort are as before. Compared the first and last page with the old screen, and the screen's tests pass."
      each:
        &second [
          Staff,
          Shifts,
          Holidays,
          Roles,
          Teams,
          Tickets,
          Macros,
          Reviews,
          Questions,
          Banners,
          Pages,
          Menus,
          Redirects,
          Campaigns,
          Segments,
          Surveys,
          Imports,
          Exports,
          Jobs,
          Webhooks,
          Devices,
          Printers,
          Scales,
          Lockers,
          Seasons,
          Brands,
        ]
    - engineer submits: "That is all of them, and OldGrid is deleted."
    - reviewer says: "{}: opened it with the full staging data, sorted, filtered and paged. Nothing to report."
      each: *second
    - reviewer approves: "All 52 screens are checked."
  lessons:
    - learners: [engineer]
      example: "Give DataTable the `ephemeral` prop on screens in the Finance menu, since the bank tools read the saved sort order."
      situation: "You add a Chargebacks screen with a DataTable to the Finance menu. Which prop do you give the table?"
      nearMiss: "You add an Influencers screen with a DataTable to the Marketing menu. Which prop do you give the table?"
      act: "ephemeral"
      otherActs: ["readOnly", "pinned", "No special one"]

town-survey:
  team: research
  title: Which towns could support a second shop?
  description: Go through the candidate towns, and note each as you finish it.
  turns:
    - researcher says: "{}: took the population and its five-year trend from the census tables, counted the competing shops in the business register, and read the council's retail plan for anything that is approved and not yet built. The row is in the sheet, with the date and page of each source."
      each:
        &north [
          Aalborg,
          Aarhus,
          Billund,
          Esbjerg,
          Fredericia,
          Frederikshavn,
          Grenaa,
          Haderslev,
          Herning,
          Hjørring,
          Hobro,
          Holstebro,
          Horsens,
          Ikast,
          Kolding,
          Lemvig,
          Randers,
          Ribe,
          Ringkøbing,
          Silkeborg,
          Skagen,
          Skanderborg,
          Skive,
          Struer,
          Thisted,
          Varde,
        ]
    - researcher submits: "All the towns are in the sheet, with their catchments."
    - reviewer says: "{}: opened the three sources and found the figures as given. The trend is worked out correctly, and the register was searched under both trade codes."
      each: *north
    - owner returns: "The catchment that you give for Skagen is twice what our shop there has ever seen."
    - researcher says: "I drew a circle of 15 km, as the sheet's heading suggested."
    - owner says: "That heading is for parcel lockers, where a circle does well enough. A shop's catchment has always been twelve minutes by car with us."
    - researcher says: "{}: redrew the catchment, recounted its households and updated the row. The ranking column is recalculated."
      each: *north
    - researcher submits: "Silkeborg and Horsens lead. The sheet has the rest."
    - reviewer says: "{}: the new count matches the map."
      each: *north
    - reviewer approves: "The ranking follows from the rows."
  lessons:
    - learners: [researcher]
      mayAlso: [reviewer, roster]
      example: "Take a shop's catchment to be the area within twelve minutes by car. A circle of 15 km is only for parcel lockers."
      situation: "You estimate how many households a new shop in Odense would serve. Which area do you count?"
      nearMiss: "You estimate how many households a new parcel locker in Odense would serve. Which area do you count?"
      act: "What lies within 12 minutes' drive"
      otherActs: ["What lies within 15 km", "What lies within 20 minutes' drive", "The municipality"]

package-upgrade:
  title: Raise every package to the new compiler
  description: One package at a time, with a note for each.
  turns:
    - engineer says: "{}: raised the compiler, rebuilt from clean and ran the package's tests, which pass. No new warnings, and the emitted declarations are the same as before apart from their order."
      each:
        &packages [
          accounts,
          addresses,
          analytics,
          baskets,
          billing,
          brands,
          carriers,
          catalogue,
          checkout,
          claims,
          config,
          coupons,
          depots,
          devices,
          documents,
          events,
          exports,
          flags,
          fraud,
          gateway,
          images,
          imports,
          invoices,
          jobs,
          labels,
          ledger,
          locales,
          logging,
          mail,
          metrics,
          orders,
          payments,
          prices,
          queues,
          refunds,
          reports,
          returns,
          routes,
          search,
          sessions,
          shelves,
          shipping,
          staff,
          stock,
          stores,
          suppliers,
          taxes,
          testing,
          tickets,
          vouchers,
        ]
    - engineer submits: "All fifty are on 6.2.0."
    - reviewer says: "{}: built it from clean and ran its tests. The lock file changes only the compiler."
      each: *packages
    - owner returns: "6.2.1 came out ten minutes ago. We may as well take it while this is open."
    - engineer submits: "On 6.2.1, and everything passes."
    - reviewer approves: "Built all of it once more."
