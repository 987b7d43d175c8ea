#lang racket/base
;; Usage: racket refute.rkt
;; Brings counterexamples.rktd up to date: for each rule that has no trial which fails without it,
;; it breaks the rule and searches until the guarantee fails. All of them take some minutes.
(require racket/file
         racket/format
         racket/runtime-path
         scribble/text/wrap
         "faults.rkt"
         "search.rkt")
(provide refutes? kept-trial)

(define-runtime-path file "counterexamples.rktd")
(define kept (file->list file))

;; #f if there is none.
(define (kept-trial one rule)
  (define entry (assoc (list (name-of-claim one) rule) kept))
  (and entry (cadr entry)))

(define (refutes? a-trial one rule)
  (and a-trial
       (holds-for? one a-trial)
       (not (with-fault rule (λ () (holds-for? one a-trial))))))

(module+ main
  (define entries
    (for*/list ([one claims] [rule (claim-rules one)])
      (eprintf "~a, without ~a\n" (name-of-claim one) rule)
      (list (list (name-of-claim one) rule)
            (or (findf (λ (a-trial) (refutes? a-trial one rule)) (list (kept-trial one rule)))
                (with-fault rule (λ () (search one 5000)))
                (error 'refute "the guarantee holds without this rule")))))
  (with-output-to-file file #:exists 'truncate
    (λ ()
      (displayln ";; From refute.rkt: a guarantee, a rule, and a trial that fails without the rule.")
      (for ([entry entries])
        (newline)
        (for-each displayln (wrap-line (~s entry) 100))))))
