version: 2

models:
  - name: stg_deal_parts
    description: The documents that may describe a deal, each under its file's main document.
    columns:
      - {name: part_id, description: "The document itself: the main one, or an exhibit."}
  - name: stg_deal_pages
    description: The text of those documents' pages.
  - name: deal_terms
    description: Each final term of each deal document, with the words that state it.
  - name: deals
    description: One row for each file that describes a deal. Null is not stated; gold.deal_terms quotes the rest.
    columns:
      - {name: target, description: "The company that is bought, or that sells or licenses the rights."}
      - {name: acquirer, description: "The company that pays: the parent, and not its merger subsidiary."}
      - {name: structure, description: "tender, merger, purchase (of a company, by other or unstated means), assets or licence."}
      - {name: status, description: "completed or terminated, if the document says so."}
      - {name: cash_per_share, description: "The cash for a common share at closing, or for one that elects cash."}
      - {name: has_stock, description: "Whether holders get, or may elect, the acquirer's stock."}
      - {name: exchange_ratio, description: "The acquirer's shares or ADSs for each share."}
      - {name: has_election, description: "True if holders choose between cash and stock."}
      - {name: is_partial, description: "True if the offer is for only some of the shares."}
      - {name: upfront, description: "What is paid at the start, where the deal is priced as a whole."}
      - {name: milestones, description: "The most that its milestones can pay."}
      - {name: has_cvr, description: "Whether holders get a contingent value right."}
      - {name: cvr_max_per_share, description: "The most that the rights of one share can pay."}
      - {name: has_mae, description: "True if there is a material adverse effect clause."}
      - {name: termination_fee, description: "The full fee that the target pays to end the deal."}
      - {name: termination_fee_share, description: "That fee as a fraction of the deal's value, where no amount is given."}
      - {name: signed_on, description: "The date of the agreement, where the file has it."}
      - {name: currency, description: "The currency codes of the amounts."}
      - {name: proposed_terms, description: "The terms that a model proposed, and that the rules had left unstated."}
