#lang racket/base
;; The outputs of a tick, which wait in order until their moment.
(require racket/list
         racket/match
         redex/reduction-semantics
         "faults.rkt"
         "members.rkt")
(provide record events-so-far take-commands total-of effects-on)

(define (key<? a b)
  (and (pair? a) (or (< (car a) (car b)) (and (= (car a) (car b)) (key<? (cdr a) (cdr b))))))

;; The key is the system's place, the member's, and the row's. When the call ran plays no part.
(define (record tape key outputs)
  (define longer (append tape (map (λ (output) (list key output)) outputs)))
  (if (broken? 'outputs-in-row-order) longer (sort longer key<? #:key car)))

(define (operands tape head)
  (filter-map (match-lambda [(list _ (cons tag rest)) (and (eq? tag head) rest)]) tape))

(define (of-system? place)
  (λ (entry) (= (caar entry) place)))

(define (events-so-far op input tape)
  (combined op (append input (operands tape 'emit))))

;; Gives a system's commands, and the tape without them.
(define (take-commands tape place)
  (define (taken? entry)
    (and ((of-system? place) entry) (memq (caadr entry) '(spawn destroy add remove))))
  (list (map cadr (filter taken? tape)) (filter-not taken? tape)))

;; Left within each block, and then left over the blocks.
(define (total-of op tape place)
  (define (fold-all numbers) (term (fold ,op ,@numbers)))
  (define blocks (group-by first (operands (filter (of-system? place) tape) 'yield)))
  (fold-all (map (λ (block) (fold-all (map second block))) blocks)))

(define (effects-on tape k id)
  (filter-map (match-lambda [(list type target n) (and (eq? type k) (= target id) n)])
              (operands tape 'send)))
