# Written for this project, and model-labelled. Each text follows a title and two parties (Customer pays Provider),
# unless it starts with "=".
- { text: "The total fee for the Services is Two Hundred Fifty Thousand Dollars ($250,000).", contract_amount: USD 250000.00 }
- { text: "The Contract Price is EUR 1.234.500,00, exclusive of VAT.", contract_amount: EUR 1234500.00 }
- { text: "Customer shall buy the Assets for a purchase price of £2.5 million.", contract_amount: GBP 2500000.00 }
- { text: "Provider shall carry insurance with an aggregate limit of $2,000,000.", contract_amount: null }
- { text: "The total price is [***].", contract_amount: null }

- { text: "Invoices are payable net 45.", payment_due_days: 45 }
- { text: "Payment is due thirty (30) days from the invoice date.", payment_due_days: 30 }
- { text: "Within ten business days after receiving each statement, Customer will remit the balance by ACH.", payment_due_days: 10, payment_method: bank_transfer }
- { text: "Customer shall settle all undisputed invoices no later than 60 days following receipt.", payment_due_days: 60 }
- { text: "Terms of payment: 2% 10, net 30 days.", payment_due_days: 30 }
- { text: "Customer shall have twenty (20) days from receipt of an invoice to pay it.", payment_due_days: 20 }
- { text: "Provider shall send a royalty report within fifteen (15) days after each quarter, and all royalties due will be paid with the report.", payment_due_days: 15 }
- { text: "Customer shall pay the fees within 30 (thirty) calendar days of month end, by cheque.", payment_due_days: 30, payment_method: cheque }
- { text: "Customer shall accept or reject the Deliverables within ten (10) days of delivery.", payment_due_days: null }
- { text: "Provider may terminate if Customer fails to pay and does not cure within thirty (30) days after notice.", payment_due_days: null }
- { text: "Customer must dispute any invoice within 15 days of receipt, failing which it is due in full.", payment_due_days: null }
- { text: "Customer shall pay each invoice within [***] days.", payment_due_days: null }
- { text: "Customer shall pay each invoice within thirty(30)days of receipt.Overdue sums bear interest at 2% per month.", payment_due_days: 30, late_interest: 2%/month }
- { text: "The price is payable by irrevocable letter of credit at sight.", payment_method: letter_of_credit }
- { text: "Payment method: ☐ Check ☒ Wire transfer ☐ Cash", payment_method: wire_transfer }
- { text: "Provider shall run a background check on staff paid under this Agreement.", payment_method: null }

- { text: "Late payments bear interest at 1 ½% per month or the highest lawful rate, if less.", late_interest: 1.5%/month }
- { text: "Amounts not paid when due accrue interest at twelve percent per annum.", late_interest: 12%/year }
- { text: "Past due balances carry interest at prime plus 2%.", late_interest: prime plus 2% }
- { text: "Interest on overdue sums runs at 4% above the Bank of England base rate.", late_interest: 4% above the Bank of England base rate }
- { text: "A service charge of one-half of one percent (0.5%) a month applies to unpaid invoices.", late_interest: 0.5%/month }
- { text: "If Customer pays late, it shall pay a penalty of 0.1% of the amount for each day of delay.", late_interest: 0.1%/day }
- { text: "Any invoice unpaid after 30 days is subject to a 1.5% monthly fee.", late_interest: 1.5%/month }
- { text: "For late delivery Provider shall pay liquidated damages of 0.5% of the price per week.", late_interest: null, penalty: 0.5%/week }
- { text: "The loan bears interest at 6% per annum.", late_interest: null }

- { text: "Any dispute shall be finally settled under the Rules of Arbitration of the International Chamber of Commerce. The seat of arbitration shall be Singapore.", dispute_method: arbitration, dispute_forum: "International Chamber of Commerce, Singapore" }
- { text: "Disputes shall be resolved by binding arbitration in Denver, Colorado. Judgment on the award may be entered in any court having jurisdiction.", dispute_method: arbitration, dispute_forum: "Denver, Colorado" }
- { text: "The courts of England and Wales have exclusive jurisdiction over any dispute.", dispute_method: litigation, dispute_forum: courts of England and Wales }
- { text: "Any suit must be filed in Travis County, Texas.", dispute_method: litigation, dispute_forum: "Travis County, Texas" }
- { text: "Venue for all actions lies in Cook County, Illinois.", dispute_method: litigation, dispute_forum: "Cook County, Illinois" }
- { text: "The parties will arbitrate all claims before JAMS in Boston.", dispute_method: arbitration, dispute_forum: "JAMS, Boston" }
- { text: "If a court of competent jurisdiction finds a term invalid, the rest remains in force.", dispute_method: null }
- { text: "THIS AGREEMENT IS GOVERNED BY THE LAWS OF THE STATE OF NEW YORK.", governing_law: New York, dispute_method: null }
- { text: "English law governs this Agreement.", governing_law: England }
- { text: "This Agreement shall be construed under the laws of Kenya.", governing_law: Kenya }
- { text: "Provider is a corporation organized under the laws of Delaware.", governing_law: null }

- { text: "=LICENSE AGREEMENT\nThis Agreement is made this 21st day of June, 2019 by and between Alder Labs, Inc., a Delaware corporation (\"Licensor\"), and Birch Foods LLC (\"Licensee\").", agreement_date: 2019-06-21, party: "Alder Labs, Inc." }
- { text: "=SALES CONTRACT\nDate: 22 July 2025\nSeller: Alder Machinery Co., Ltd.\nBuyer: Birch Mining LLP\nThe Seller shall sell the goods.", agreement_date: 2025-07-22, party: "Alder Machinery Co., Ltd." }
- { text: "=SERVICES AGREEMENT\nThis Agreement is made as of ________, 2024 between Alder Labs, Inc. (\"Provider\") and Birch Foods LLC (\"Customer\").", agreement_date: null }
- { text: "1. Term. The term begins on January 1, 2025 and ends on December 31, 2027.", effective_date: 2025-01-01, expiration_date: 2027-12-31 }
- { text: "Either party may terminate this Agreement without cause on ninety (90) days' prior written notice.", termination_notice_days: 90 }
- { text: "In no event shall Provider's total liability exceed $500,000.", liability_cap: USD 500000.00 }
- { text: "Customer shall pay 30% of the price on signing and 70% of the price upon delivery.", instalment: 30% }
- { text: "=FIRST AMENDMENT\nIn Section 4 the words \"Customer shall pay within 30 days of invoice\" are deleted and replaced with \"Customer shall pay within 60 days of invoice\".", payment_due_days: 60 }
