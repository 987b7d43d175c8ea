#lang racket/base
;; Tries each guarantee on random programs, and sees it fail with each rule that it guards broken.
;; WEFT_SEED changes the seed, and WEFT_EFFORT multiplies the number of programs.
(require racket/file
         racket/runtime-path
         rackunit
         redex/reduction-semantics
         "faults.rkt"
         "search.rkt"
         "tick.rkt"
         "trials.rkt")

(define-runtime-path kept "counterexamples.rktd")
(define counterexamples (file->list kept))

(define coverage (make-coverage interleaved))

(for ([one claims])
  (define name (name-of-claim one))
  (parameterize ([relation-coverage (list coverage)])
    (test-false (format "~a" name) (search one (* 50 (setting "WEFT_EFFORT")))))
  (for ([rule (claim-rules one)])
    (test-case (format "~a, without ~a" name rule)
      (define a-trial (cadr (assoc (list name rule) counterexamples)))
      (check-not-false (holds-for? one a-trial))
      (check-false (with-fault rule (λ () (holds-for? one a-trial)))))))

(test-equal? "the rules that no trial used"
             (filter (λ (rule) (zero? (cdr rule))) (covered-cases coverage))
             '())
