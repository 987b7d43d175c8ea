#lang racket/base
;; Usage: racket refute.rkt > counterexamples.rktd
;; Breaks each rule in turn, and searches until its guarantee fails. It takes some minutes.
(require racket/pretty
         "faults.rkt"
         "search.rkt")

(module+ main
  (pretty-print-columns 100)
  (displayln ";; Written by refute.rkt: a guarantee, a rule, and a trial that fails without the rule.")
  (for* ([one claims] [rule (claim-rules one)])
    (define found (with-fault rule (λ () (search one 10000))))
    (unless found
      (error 'refute "~a holds without ~a" (name-of-claim one) rule))
    (pretty-write (list (list (name-of-claim one) rule) found))
    (flush-output)))
