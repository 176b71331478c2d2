# A column that keeps its name keeps the description in its table's declaration. Only new ones are described here.
version: 2

models:
  - name: stg_figures
    description: The figures that stand for a line item, each with its company.
    columns:
      - {name: report_id, description: "One report within a document."}
      - {name: figure_no, description: "The figure's place in its document."}
  - name: stg_figure_marks
    description: When each of a company's figures was recorded, which tells cheaply whether any has changed.
    columns:
      - {name: recorded_from, description: "When this store recorded the figure."}
  - name: stg_items
    description: One value for each line item, period and report. Share classes are summed and repeats dropped.
    columns:
      - {name: stand_in, description: "Whether the concept is only a near quantity, such as cash with restricted cash."}
  - name: stg_reported
    description: Each measure as each report states it, with liquidity added up from one balance sheet.
    columns:
      - {name: from_proxy, description: "Whether a proxy statement reported it. Those only fill gaps."}
      - {name: source_rank, description: "1 for a filing, 2 for companyfacts and 3 for a user's table."}
  - name: stg_facts
    description: Each version of each measure, with the days on which it was the best that the world knew.
  - name: stg_quarters
    description: The quarterly series. Year-to-date flows are differenced by their dates, and never across a recast.
  - name: stg_quotes
    description: One dollar quote of each kind for each company and trade date.
  - name: stg_positions
    description: The common shares that specialists hold, with the days on which each 13F was their latest.
    columns:
      - {name: next_doc_id, description: "The 13F that replaced this one."}
  - name: stg_documents
    description: One row for each filing and each call, with its first page and an 8-K's items.
  - name: stg_texts
    description: The documents whose pages the detectors read, each with its company.
  - name: stg_reports
    description: Each company's annual and quarterly reports, once each and without amendments.
    columns:
      - {name: annual, description: "Whether it is an annual report."}
      - {name: previous_id, description: "The report that it is compared with, if the store has one within 400 days."}
  - name: stg_pages
    description: The text of those documents' pages.
  - name: stg_label_versions
    description: One document for each version of each label, with its company and the day from which it stood.
  - name: stg_label_sections
    description: The sections of those documents. Each top-level one carries its page's text.

  - name: companies
    description: Every company that a document names.
  - name: aliases
    description: Every CIK, ticker, CUSIP and name, and its company.
  - name: documents
    description: The filings, exhibits and datasets that had been published.
    columns:
      - {name: title, description: "How a citation names the document."}
      - {name: published_at, description: "The day on which it became public."}
  - name: pages
    description: The text of each physical page, with its printed number.
    columns:
      - {name: printed_page, description: "The number that the page prints, such as 17 or F-12."}
      - {name: ocr, description: "Whether its text was read from a picture, and so may be misread."}
      - {name: gap, description: "Why it has no readable text, if it has none."}
  - name: headings
    description: The headings on each page.
  - name: filing_index
    description: The filings that EDGAR lists for each company.
  - name: figures
    description: Every number read from a document, with its exact place there.
    columns:
      - {name: label, description: "The concept, the kind of quote, or the issuer held."}
  - name: facts
    description: Every version so far of each measure, reported or differenced.
  - name: financials
    description: One row for each company, measure and quarter, in dollars.
    columns:
      - {name: measure, description: "What is measured, such as cash or operating_cash_flow."}
  - name: working_capital
    description: Inventory and receivables by quarter, in days of revenue and against the year before.
  - name: owners
    description: The specialists that hold each company's common shares in their latest public 13F.
    columns:
      - {name: manager, description: "The specialist's name."}
      - {name: shares, description: "The common shares or ADSs held."}
  - name: semper_maior_metrics
    description: The Danger Zone screen. Runway, burn against market cap, and specialist ownership.
    columns:
      - {name: ownership, description: "The tier's name."}
  - name: scores
    description: Model probabilities, each with the basis of its training and what drove it.
  - name: model_cards
    description: Every fit so far of each model, with what it learned from and why it serves.
    columns:
      - {name: current, description: "Whether it is the fit that gives the day's scores."}
  - name: outcomes
    description: What became of each company in the 12 months after each quarter's end, with its metrics on that day.
  - name: past_years
    description: Each company's growth in shares, net loss and revenue over the last year, as the models see them.
  - name: own_deals
    description: The acquisitions in people's own tables.
  - name: labels
    description: Every version so far of each drug label, with its labeler and that firm's role.
    columns:
      - {name: current, description: "Whether it is the label's latest version."}
  - name: label_sections
    description: The text of each section and subsection of each version, by LOINC code.
  - name: label_changes
    description: The sections that each version of a label changed, and whether clinically.
  - name: unread
    description: The documents on which a detector failed, with its error.
  - name: findings
    description: What every detector has found, each with its citation.
