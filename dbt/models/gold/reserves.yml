version: 2

models:
  - name: stg_reserve_reports
    description: The documents that hold a report's statements, which are the report and any EX-13 filed with it.
    columns:
      - {name: report_id, description: "The report that the document is, or is an exhibit to."}
      - {name: annual, description: "Whether it is an annual report."}
  - name: reserves
    description: Rebates, returns, chargebacks and discounts, one row for each printed number, set against sales.
    columns:
      - {name: published_at, description: "The day on which the report was published."}
      - {name: sales, description: "Sales for the same period or, for a balance, the shortest period that ends on its day."}
      - {name: sales_basis, description: "segment_sales, gross_sales (for a provision), product_sales or revenue."}
      - {name: sales_start, description: "The first day of those sales."}
      - {name: sales_locator, description: "The page or row of those sales."}
      - {name: share_of_sales, description: "A movement over those sales."}
      - {name: days_of_sales, description: "A balance in days of those sales."}
