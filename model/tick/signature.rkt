#lang racket/base
;; What a member's signature declares. The model infers it from the body.
(require racket/list)
(provide name-of part-of uses written read-in-row required excluded commands?)

(define name-of second)

;; A system's clause that has this head, without the head.
(define (part-of system head)
  (if (eq? head 'order) (third system) (cdr (assq head (cdddr system)))))

;; The first operands of all forms in `code` that have one of these heads.
(define (uses code . heads)
  (remove-duplicates
   (let walk ([form code])
     (cond
       [(not (pair? form)) '()]
       [(memq (car form) heads) (cons (cadr form) (append-map walk (cddr form)))]
       [else (append-map walk form)]))))

(define (written system) (uses (part-of system 'each) 'set))
(define (read-in-row system) (uses (part-of system 'each) 'get 'maybe))
(define (required system) (uses (part-of system 'each) 'get 'set 'with))
(define (excluded system) (uses (part-of system 'each) 'without))

(define (commands? code)
  (pair? (uses code 'spawn 'destroy 'add 'remove)))
